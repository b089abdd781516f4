# Random failures, a planned stop, a slow spell and a cut link.
extends: links.yaml
outages:
  tasks: retry # a task that is hit is offered to the policy again; or `lose`
  retries: 3
  events:
    - {nodes: [north, south], time_between_failures: 30 s, time_to_repair: 2 s}
    - {nodes: centre, start: 10 s, duration: 5 s}
    - {nodes: all, start: 30 s, end: 35 s, factor: 0.5} # half speed
    - {link: [centre, south], start: 45 s, duration: 5 s}
objective: {mean_response: 1, drop_rate: 10}
