// The value net: who will win this round? One layer looks at each seat alone, and is the same for
// all seats and modes. A second, one for each mode, sees all the seats in their order of play.
//
// Every sum is taken in a fixed order, lane by lane, so every processor gets the same bits.

enum { SEAT_UNITS = 64, TABLE_UNITS = 32, LANES = 8, REMEMBERED = 256 };
enum { DRAWN = SEATS };

// Inlined, and so compiled once more for processors with wide vectors: see `estimate`.
#define WIDE static inline __attribute__((always_inline))

typedef float SeatUnits __attribute__((vector_size(4 * SEAT_UNITS), aligned(32)));
typedef float TableUnits __attribute__((vector_size(4 * TABLE_UNITS), aligned(32)));
typedef float Lanes __attribute__((vector_size(4 * LANES), aligned(32)));

// The chance that each seat wins the round, and then that it is DRAWN.
typedef struct {
    float of[LANES];
} Odds;

// The weights file holds these numbers in this order.
typedef struct {
    SeatUnits seat[INPUTS];
    struct {
        TableUnits table[SEATS][SEAT_UNITS], bias;
        Lanes output[TABLE_UNITS];
    } heads[MODES];
} Weights;

// A move changes a row or two and seldom the decks, so the net's work on each part of a position
// is kept, under a hash of that part.
typedef struct {
    uint64_t key;
    Needs needs;
    SeatUnits sum;
} KnownRow;

typedef struct {
    uint64_t key;
    SeatUnits sum;
} KnownDecks;

typedef struct {
    uint64_t key;
    TableUnits sum;
} KnownSeat;

// How the players at a table differ from the net: its log-odds for a round are multiplied by
// `sureness`, and each seat's edge is added.
typedef struct {
    float sureness, edges[SEATS];
} Players;

// Starts as the weights and then zeros, at an address that 64 divides.
typedef struct {
    Weights weights;
    const Players *players;  // Only during a review.
    int64_t work;  // Positions valued so far.
    int has_avx2;  // 0 until the processor has been asked, and then 1 or -1.
    KnownRow rows[SEATS][REMEMBERED];
    KnownDecks decks[REMEMBERED];
    KnownSeat seats[REMEMBERED];
    // See stakes.c.
    int openings_key;
    bool opening_known[1 << SEATS][SEATS];
    float openings[1 << SEATS][SEATS][SEATS];
} Net;

static uint64_t hash(uint64_t key, const void *bytes, int count) {
    uint64_t more = 0;
    __builtin_memcpy(&more, bytes, count);
    key ^= more;
    return next_random(&key);
}

WIDE void add_inputs(const Net *net, const Inputs *inputs, SeatUnits *sum) {
    SeatUnits total = *sum;
    for (int at = 0; at < inputs->count; at++)
        total += net->weights.seat[inputs->index[at]] * inputs->amount[at];
    *sum = total;
}

WIDE const KnownRow *recall_row(Net *net, const Table *table, int seat) {
    const Pile *row = &table->rows[seat];
    uint64_t key = 0;
    for (int at = 0; at < row->size; at++) key = key * 9 + row->cards[at] + 1;
    key = next_random(&key);
    KnownRow *known = &net->rows[seat][key % REMEMBERED];
    if (known->key != key) {
        Inputs inputs;
        inputs.count = 0;
        *known = (KnownRow){key, describe_row(row, &inputs)};
        add_inputs(net, &inputs, &known->sum);
    }
    return known;
}

WIDE const KnownDecks *recall_decks(Net *net, const Outlook *outlook) {
    uint64_t key = hash(hash(0, outlook->unseen, ANIMALS), outlook->near_top, 4);
    KnownDecks *known = &net->decks[key % REMEMBERED];
    if (known->key != key) {
        Inputs inputs;
        inputs.count = 0;
        describe_decks(outlook, &inputs);
        *known = (KnownDecks){key};
        add_inputs(net, &inputs, &known->sum);
    }
    return known;
}

// What one seat adds to the second layer.
WIDE const KnownSeat *recall_seat(Net *net, int head, Standing standing, const KnownRow *row,
                                    const Outlook *outlook, const KnownDecks *decks) {
    uint64_t key = hash(row->key + decks->key * (2 * head + 1), &standing, sizeof standing);
    KnownSeat *known = &net->seats[key % REMEMBERED];
    if (known->key == key) return known;
    Inputs inputs;
    inputs.count = 0;
    describe_seat(standing, row->needs, outlook, &inputs);
    SeatUnits units = row->sum + decks->sum;
    add_inputs(net, &inputs, &units);

    // Most units are at rest, and are passed over.
    typedef bool Flags __attribute__((ext_vector_type(SEAT_UNITS)));
    uint64_t active = __builtin_bit_cast(uint64_t, __builtin_convertvector(units > 0, Flags));
    const TableUnits *weights = net->weights.heads[head].table[standing.wait];
    TableUnits sum = {0};
    for (; active; active &= active - 1) {
        int unit = __builtin_ctzll(active);
        sum += weights[unit] * ((const float *)&units)[unit];
    }
    *known = (KnownSeat){key, sum};
    return known;
}

// The seats that still play, from the one whose turn it is. Returns how many.
static int order_of_play(const Table *table, int order[SEATS]) {
    int count = 0, seat = table->turn;
    do order[count++] = seat;
    while ((seat = seat_after(table, seat)) != table->turn);
    return count;
}

// The exponential is worked out here, because the C library's differs from system to system.
WIDE Odds softmax(const Lanes *scores, const int order[], int seats) {
    float best = (*scores)[0], total = 0;
    for (int wait = 1; wait < seats; wait++) best = MAX(best, (*scores)[wait]);
    Lanes x = __builtin_elementwise_max(*scores - best, (Lanes){0} - 20) * (1 / 32.0f);
    Lanes power = 1 + x + x * x * (0.5f + x * (1 / 6.0f));
    for (int squarings = 0; squarings < 5; squarings++) power *= power;
    for (int wait = 0; wait < seats; wait++) total += power[wait];
    power /= total;
    Odds odds = {0};
    for (int wait = 0; wait < seats; wait++) odds.of[order[wait]] = power[wait];
    return odds;
}

WIDE Odds run_net(Net *net, const Table *table, int moment) {
    int order[SEATS], seats = order_of_play(table, order);
    // A table with a forfeited seat is valued as a smaller table.
    int head = table->mode == TEAMS ? TEAMS : seats - 2;
    Outlook outlook = outlook_of(table);
    const KnownDecks *decks = recall_decks(net, &outlook);
    const KnownRow *rows[SEATS];
    Needs needs[SEATS];
    for (int wait = 0; wait < seats; wait++) {
        rows[wait] = recall_row(net, table, order[wait]);
        needs[wait] = rows[wait]->needs;
    }
    TableUnits hidden = net->weights.heads[head].bias;
    for (int wait = 0; wait < seats; wait++) {
        Standing standing = standing_of(table, order[wait], moment, wait, needs, seats);
        hidden += recall_seat(net, head, standing, rows[wait], &outlook, decks)->sum;
    }
    hidden = __builtin_elementwise_max(hidden, (TableUnits){0});
    Lanes parts[4] = {0};  // Four sums, so that no addition waits for the last.
#pragma unroll
    for (int unit = 0; unit < TABLE_UNITS; unit++)
        parts[unit % 4] += net->weights.heads[head].output[unit] * hidden[unit];
    Lanes scores = (parts[0] + parts[1]) + (parts[2] + parts[3]);
    net->work++;
    for (int wait = 0; net->players && wait < seats; wait++)
        scores[wait] = scores[wait] * net->players->sureness + net->players->edges[order[wait]];
    return softmax(&scores, order, seats);
}

#ifdef __x86_64__
#include <cpuid.h>

__attribute__((target("xsave"))) static bool has_avx2(void) {
    unsigned a, b, c, d;
    bool system_saves_registers = __get_cpuid(1, &a, &b, &c, &d) && c & bit_OSXSAVE &&
                                  (__builtin_ia32_xgetbv(0) & 6) == 6;
    return system_saves_registers && __get_cpuid_count(7, 0, &a, &b, &c, &d) && b & bit_AVX2;
}

__attribute__((target("avx2,popcnt"))) static Odds run_net_avx2(Net *net, const Table *table,
                                                                         int moment) {
    return run_net(net, table, moment);
}
#endif

static Odds estimate(Net *net, const Table *table, int moment) {
#ifdef __x86_64__
    if (!net->has_avx2) net->has_avx2 = has_avx2() ? 1 : -1;
    if (net->has_avx2 > 0) return run_net_avx2(net, table, moment);
#endif
    return run_net(net, table, moment);
}

EXPORT void net_sizes(int sizes[6]) {
    int all[] = {sizeof(Net), sizeof(Weights) / sizeof(float), INPUTS, SEAT_UNITS, TABLE_UNITS, LANES};
    __builtin_memcpy(sizes, all, sizeof all);
}
