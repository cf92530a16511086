#include "agon.h"

void explode(void);

int main(void) {
    double start = now_ms();
    while (now_ms() < start + 20) {}
    printf("drew %u é\n", random_seed());
    explode();
}
