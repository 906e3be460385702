character:
  name: Barker
  location: start/
  greeting: Roll up, {player.name}.
  topics:
    wheel: {response: Count the spins., do: {flag: told}}
  accepts:
    bun: {response: Most kind., do: [{score: 1}, {remove: bun}]}
