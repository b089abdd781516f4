# The smallest dispatcher: the HTTP API alone, on loopback. deploy/ has one for HAProxy.
scenario: pool
policy: earliest-finish
api: {listen: "127.0.0.1:7700"}
