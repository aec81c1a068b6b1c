// What a bot is shown. referee.proto explains each field, and how moves are written.
// There is nothing of gRPC or protobuf here, so that a bot compiles quickly.

#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <vector>

namespace arena {

// None is no card, or one that nobody has seen.
enum class Animal { None, Crocodile, Parrot, Crab, Lion, Monkey, HermitCrab, Octopus, Chameleon };
enum class Mode { TwoPlayers = 1, ThreePlayers, FourPlayers, FivePlayers, Teams };
enum class Phase { Draw = 1, KeepOrReturn, Place, Ability, Return, Discard };
using Cards = std::vector<Animal>;

// The [params] of bot.toml, by their types.
struct Params {
  std::map<std::string, double> numbers;
  std::map<std::string, bool> flags;
  std::map<std::string, std::string> texts;
};

struct Event {
  int seat;
  std::string move;
  Animal revealed;
  bool ended_round;
  std::optional<int> round_winner;
};

struct View {
  const Params& params;
  std::mt19937_64 rng;  // Seeded by the game, seat and decision.
  std::vector<std::string> legal_moves;

  Mode mode;
  Phase phase;
  int seat;
  std::vector<Cards> rows;   // By seat, from left to right.
  std::vector<Cards> decks;  // From the top down.
  std::map<Animal, int> unseen;
  Animal revealed, called;
  std::optional<int> played_at;
  std::vector<int> half_crowns, forfeited;
  int turns_played, drawn_rounds;

  std::string game_id;
  std::vector<Event> events;
  double move_time, time_left;  // Seconds.

  const Cards& row() const { return rows[seat]; }
  bool can(const std::string& move) const {
    return std::find(legal_moves.begin(), legal_moves.end(), move) != legal_moves.end();
  }
};

}  // namespace arena

// Yours to write: return one of view.legal_moves.
std::string choose(arena::View& view);
