# Servers that are paid for already, and faster ones rented by the second.
nodes:
  owned: {count: 4, speed: 200}
  rented: {count: 4, speed: 600, price_per_second: 0.002}
workload:
  tasks: 5000
  load: 0.4
  work: {distribution: exponential, mean: 150}
objective: {mean_response: 1, cost: 0.2}
policies: [shortest-queue, earliest-finish]
