// A bot for Collect! It puts like cards side by side, and otherwise plays at random.

#include "prebuild/arena.h"

std::string choose(arena::View& view) {
  const arena::Cards& row = view.row();
  if (view.can("left") && row.front() == view.revealed) return "left";
  if (view.can("right") && !row.empty() && row.back() == view.revealed) return "right";
  std::bernoulli_distribution dares(view.params.numbers.at("daring"));
  if (view.can("pass") && !dares(view.rng)) return "pass";
  return view.legal_moves[view.rng() % view.legal_moves.size()];
}
