# yaml-language-server: $schema=classes.schema.json
#
# The built-in classes. To use others, copy this file and pass `--classes FILE`.
# Fuel, deadline and RAM are for boards of up to 16,384 cells, and grow in proportion above that.
# 14,000,000 fuel is one millisecond on an agent's clock.

feather:
  size: 512 KiB # the component and the manifest together
  fuel: 1000000000 # for each turn
  deadline_ms: 1000 # CPU time for each turn; a backstop
  ram: 16 MiB
  # Without `memory`, nothing may be kept between turns.

middle:
  size: 8 MiB
  fuel: 4000000000
  deadline_ms: 2000
  ram: 64 MiB
  memory: { base: 4 KiB, per_cell: 4, per_ant: 256 } # `memory` and `ant_memory` together

open:
  size: 64 MiB
  fuel: 14000000000
  deadline_ms: 4000
  ram: 256 MiB
  memory: { base: 256 KiB, per_cell: 16, per_ant: 1 KiB }

heavy:
  size: 64 MiB
  fuel: 14000000000
  first_turn_fuel: 70000000000
  deadline_ms: 20000
  ram: 512 MiB
  memory: { base: 64 MiB }
