outputs:
  orders: {} # `agon game show .` prints the rules and the schemas
  # memory: {} # whatever the agent writes here comes back in its next observation
