// Gives the same orders on every turn. They are legal at least in one opening.

#include "agon.h"

// Reads the inputs in the order of agent.yaml, and ends stdout with the outputs.
int main(void) {
  fprintf(stderr, "it has %d ms\n", read_int());  // goes to the log
  printf("{\"orders\": %s}\n", "ORDERS");
}
