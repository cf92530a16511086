#include <assert.h>

void explode(void) { assert(!"on purpose"); }
