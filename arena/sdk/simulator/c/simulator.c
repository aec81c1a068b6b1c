// The library is compiled as this one unit, so that the rules are inlined into the searches.
// Each part uses only those above it. It allocates nothing: Python owns all memory.

#include <stdbool.h>
#include <stdint.h>

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

// The game
#include "table.c"
#include "alliances.c"
#include "options.c"
#include "rules.c"
#include "playouts.c"

// Its value
#include "features.c"
#include "net.c"
#include "stakes.c"
#include "search.c"
#include "review.c"
#include "lessons.c"
