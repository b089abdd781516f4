openapi: 3.0.3
info:
  title: skedge dispatcher
  version: "1"
  description: >
    Ask where a task should run, send it there, and report its end. A body is at most 4 kB, and an
    unknown key is refused. Times are in seconds.
  license: {name: Apache-2.0}
servers:
  - url: http://127.0.0.1:7700
security:
  - token: []
  - {}
paths:
  /v1/decide:
    post:
      operationId: decide
      summary: Choose a node for a task
      description: Asking again with the id of a task in flight gives the same answer.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                id: {type: string, minLength: 1, maxLength: 64, example: job-17, description: "Your name for the task. Without it, one is made."}
                class: {type: string, minLength: 1, maxLength: 127, example: resize, description: Tasks of a class are taken to be alike in size.}
                hint: {type: number, minimum: 0, example: 2048, description: "Anything that tells of its size, such as bytes or tokens."}
                cores: {type: integer, minimum: 1, maximum: 1000000, default: 1, example: 1}
                memory: {type: number, minimum: 0, example: 8000000, description: Bits held while it runs.}
                data: {type: number, minimum: 0, example: 16384, description: Bits sent to the node. The scenario's mean by default.}
                deadline: {type: number, minimum: 0, example: 30, description: Time from now after which the node drops it. The scenario's mean by default.}
                source: {type: string, example: phone, description: Its device. Needed if the scenario has several.}
      responses:
        "200":
          description: The decision.
          content:
            application/json:
              schema:
                type: object
                required: [id, node, advice]
                properties:
                  id: {type: string}
                  node: {type: string, nullable: true, description: "Where to send it; `local` is its own device. With null, choose as you would without skedge, and call /v1/place."}
                  advice: {type: string, nullable: true, description: "The policy's choice, also in shadow mode."}
        default: {$ref: "#/components/responses/refusal"}
  /v1/place:
    post:
      operationId: place
      summary: Tell where a task went, if not to the node that /v1/decide gave
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [id, node]
              properties:
                id: {type: string, example: job-17}
                node: {type: string, example: edge, description: A name that the scenario lacks means none of its nodes.}
      responses:
        "200":
          description: Noted.
          content:
            application/json:
              schema: {type: object}
        default: {$ref: "#/components/responses/refusal"}
  /v1/end:
    post:
      operationId: end
      summary: Report the end of a task
      description: A late or repeated report changes nothing.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [id]
              properties:
                id: {type: string, example: job-17}
                ok: {type: boolean, default: true, example: true, description: Nothing is learned from a failed task.}
                node: {type: string, example: edge, description: "Where it ran, if that has not been told."}
                response: {type: number, minimum: 0, example: 1.5, description: "From the decision to the end, for a report that comes late."}
                duration: {type: number, minimum: 0, example: 0.8, description: "How long it ran, or would have with a core to itself. Inferred by default."}
      responses:
        "200":
          description: How the report was counted.
          content:
            application/json:
              schema:
                type: object
                required: [counted]
                properties:
                  counted: {type: string, enum: [completed, failed, late, unknown]}
        default: {$ref: "#/components/responses/refusal"}
  /v1/nodes/{name}:
    put:
      operationId: markNode
      summary: Mark a node up or down
      description: A node that is down keeps its tasks and gets no more. The mark outlives a reload, but not a restart.
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [up]
              properties:
                up: {type: boolean, example: false}
      responses:
        "200":
          description: The node's state. It stays down while HAProxy says so.
          content:
            application/json:
              schema:
                type: object
                required: [up]
                properties:
                  up: {type: boolean}
        default: {$ref: "#/components/responses/refusal"}
  /v1/status:
    get:
      operationId: status
      summary: The dispatcher's state, its counts since it started, and a trial's result
      responses:
        "200":
          description: The state.
          content:
            application/json:
              schema:
                type: object
                properties:
                  version: {type: string}
                  mode: {type: string, enum: [live, shadow, "off", trial]}
                  policy: {type: string}
                  hears_haproxy: {type: boolean, nullable: true}
                  in_flight: {type: integer}
                  classes: {type: integer}
                  mean_response: {type: number, nullable: true}
                  decisions: {$ref: "#/components/schemas/counts"}
                  ends: {$ref: "#/components/schemas/counts"}
                  placements: {$ref: "#/components/schemas/counts"}
                  refusals: {$ref: "#/components/schemas/counts"}
                  reloads: {$ref: "#/components/schemas/counts"}
                  nodes:
                    type: array
                    items:
                      type: object
                      properties:
                        name: {type: string}
                        up: {type: boolean}
                        in_flight: {type: integer}
                        speed: {type: number, description: "Of one core, as learned."}
                  trial:
                    type: object
                    nullable: true
                    properties:
                      pairs: {type: integer}
                      change: {type: number, nullable: true, description: "In mean response; -0.25 is a quarter below the incumbent's."}
                      ci95: {type: array, nullable: true, items: {type: number}, minItems: 2, maxItems: 2}
                      incumbent: {$ref: "#/components/schemas/arm"}
                      skedge: {$ref: "#/components/schemas/arm"}
        default: {$ref: "#/components/responses/refusal"}
  /metrics:
    get:
      operationId: metrics
      summary: The same for Prometheus
      responses:
        "200":
          description: The text format, version 0.0.4.
          content:
            text/plain:
              schema: {type: string}
        default: {$ref: "#/components/responses/refusal"}
  /health:
    get:
      operationId: health
      summary: Whether the dispatcher answers
      security: []
      responses:
        "200":
          description: It does.
          content:
            application/json:
              schema:
                type: object
                properties:
                  status: {type: string, enum: [ok]}
components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: Needed if api.token_file is set.}
  schemas:
    counts:
      type: object
      description: Counts by kind.
      additionalProperties: {type: integer}
    arm:
      type: object
      properties:
        mean_response: {type: number, nullable: true}
        completed: {type: integer}
        failed: {type: integer}
  responses:
    refusal:
      description: >
        400 for a bad body, 401 without the token, 403 from a web page where there is no token, 404
        for an unknown path, task or node, 405 for a wrong method. Malformed HTTP (400), a slow
        request (408), a large one (413) and too many connections (503) get no JSON.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error: {type: string}
