// The value net: who will win this round? One layer looks at each seat alone, and is the same for
// all seats and modes. A second, one for each mode, sees all the seats in their order of play.
//
// Every sum is taken in a fixed order, lane by lane, so every processor gets the same bits.

enum { SEAT_UNITS = 64, TABLE_UNITS = 32, LANES = 8, ROWS_REMEMBERED = 1024 };
enum { DRAWN = SEATS };

typedef float SeatUnits __attribute__((vector_size(4 * SEAT_UNITS), aligned(4)));
typedef float TableUnits __attribute__((vector_size(4 * TABLE_UNITS), aligned(4)));

// The chance that each seat wins the round, and then that it is DRAWN.
typedef struct {
    float of[LANES];
} Odds;

// The weights file holds these numbers in this order.
typedef struct {
    SeatUnits seat[INPUTS];
    struct Head {
        TableUnits table[SEATS][SEAT_UNITS], bias;
        float output[TABLE_UNITS][LANES];
    } heads[MODES];
} Weights;

typedef struct {
    uint64_t key;
    Needs needs;
    SeatUnits sum;
} KnownRow;

// Starts as zeros, and then the weights.
typedef struct {
    Weights weights;
    int64_t work;  // Positions valued so far.
    int has_avx2;  // 0 until the processor has been asked, and then 1 or -1.
    // A move changes a row or two and seldom the decks, so their sums are kept.
    KnownRow rows[ROWS_REMEMBERED];
    Outlook outlook;
    SeatUnits outlook_sum;
    // See stakes.c.
    int openings_key;
    bool opening_known[1 << SEATS][SEATS];
    float openings[1 << SEATS][SEATS][SEATS];
} Net;

static void add_inputs(const Net *net, const Inputs *inputs, SeatUnits *sum) {
    SeatUnits total = *sum;
    for (int at = 0; at < inputs->count; at++)
        total += net->weights.seat[inputs->index[at]] * inputs->amount[at];
    *sum = total;
}

static void recall_row(Net *net, const Pile *row, Needs *needs, SeatUnits *sum) {
    uint64_t key = 1;
    for (int at = 0; at < row->size; at++) key = key * 9 + row->cards[at];
    KnownRow *known = &net->rows[(key * 0x9E3779B97F4A7C15 >> 40) % ROWS_REMEMBERED];
    if (known->key != key) {
        Inputs inputs;
        inputs.count = 0;
        *known = (KnownRow){key, describe_row(row, &inputs)};
        add_inputs(net, &inputs, &known->sum);
    }
    *needs = known->needs;
    *sum = known->sum + net->outlook_sum;
}

static void recall_decks(Net *net, const Table *table) {
    Outlook outlook = outlook_of(table);
    if (net->work && !__builtin_memcmp(&outlook, &net->outlook, sizeof outlook)) return;
    Inputs inputs;
    inputs.count = 0;
    describe_decks(&outlook, &inputs);
    net->outlook = outlook;
    net->outlook_sum = (SeatUnits){0};
    add_inputs(net, &inputs, &net->outlook_sum);
}

// The seats that still play, from the one whose turn it is. Returns how many.
static int order_of_play(const Table *table, int order[SEATS]) {
    int count = 0, seat = table->turn;
    do order[count++] = seat;
    while ((seat = seat_after(table, seat)) != table->turn);
    return count;
}

static unsigned loot_for(int wait, const Needs needs[], int seats) {
    unsigned loot = 0;
    for (int other = 0; other < seats; other++) loot |= other == wait ? 0 : needs[other].kinds;
    return loot;
}

// For x <= 0. The C library's would differ from one system to the next.
static float exponential(float x) {
    x = MAX(x, -20) / 64;
    float power = 1 + x * (1 + x * (0.5f + x * (1 / 6.0f + x * (1 / 24.0f))));
    for (int squarings = 0; squarings < 6; squarings++) power *= power;
    return power;
}

// Most units are at rest, and are passed over.
static void add_seat(const TableUnits weights[SEAT_UNITS], const SeatUnits *units, TableUnits *sum) {
    typedef bool Flags __attribute__((ext_vector_type(SEAT_UNITS)));
    uint64_t active = __builtin_bit_cast(uint64_t, __builtin_convertvector(*units > 0, Flags));
    TableUnits total = {0};
    for (; active; active &= active - 1) {
        int unit = __builtin_ctzll(active);
        total += weights[unit] * ((const float *)units)[unit];
    }
    *sum += total;
}

static Odds run_net(Net *net, const Table *table, int moment) {
    int order[SEATS], seats = order_of_play(table, order);
    // A table with a forfeited seat is valued as a smaller table.
    const struct Head *head = &net->weights.heads[table->mode == TEAMS ? TEAMS : seats - 2];
    Needs needs[SEATS];
    SeatUnits units[SEATS];
    recall_decks(net, table);
    for (int wait = 0; wait < seats; wait++)
        recall_row(net, &table->rows[order[wait]], &needs[wait], &units[wait]);
    TableUnits hidden = head->bias;
    for (int wait = 0; wait < seats; wait++) {
        Inputs inputs;
        inputs.count = 0;
        describe_seat(table, order[wait], moment, wait, needs[wait], loot_for(wait, needs, seats),
                      &net->outlook, &inputs);
        add_inputs(net, &inputs, &units[wait]);
        add_seat(head->table[wait], &units[wait], &hidden);
    }

    float scores[LANES] = {0}, total = 0;
    hidden = __builtin_elementwise_max(hidden, (TableUnits){0});
    for (int unit = 0; unit < TABLE_UNITS; unit++)
        for (int lane = 0; lane < LANES; lane++)
            scores[lane] += head->output[unit][lane] * hidden[unit];
    float best = scores[0];
    for (int wait = 1; wait < seats; wait++) best = MAX(best, scores[wait]);
    for (int lane = 0; lane < LANES; lane++) scores[lane] = exponential(MIN(scores[lane] - best, 0));
    for (int wait = 0; wait < seats; wait++) total += scores[wait];
    Odds odds = {0};
    for (int wait = 0; wait < seats; wait++) odds.of[order[wait]] = scores[wait] / total;
    net->work++;
    return odds;
}

#ifdef __x86_64__
#include <cpuid.h>

__attribute__((target("xsave"))) static bool has_avx2(void) {
    unsigned a, b, c, d;
    bool system_saves_registers = __get_cpuid(1, &a, &b, &c, &d) && c & bit_OSXSAVE &&
                                  (__builtin_ia32_xgetbv(0) & 6) == 6;
    return system_saves_registers && __get_cpuid_count(7, 0, &a, &b, &c, &d) && b & bit_AVX2;
}

__attribute__((target("avx2,popcnt"), flatten)) static Odds run_net_avx2(Net *net, const Table *table,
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
