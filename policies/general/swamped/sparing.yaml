# edge for a user who minds drops more.
extends: edge
objective: {penalized_response: 1, drop_rate: 10}
