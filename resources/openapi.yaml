# Schemas that are named here and not written out come from Kith's own types: see app/api/openapi.py.
openapi: 3.1.0
info:
  title: Kith
  description: >-
    Loopback only. The token is in the file api-token, and the port in instance.json. Times are ISO 8601 with an offset.
    Later releases may add fields.
security:
  - token: []
paths:
  /health:
    get:
      operationId: getHealth
      summary: Whether Kith answers
      security: []
      responses:
        "200": {description: It does, content: {application/json: {schema: {$ref: "#/components/schemas/Health"}}}}
        default: &error {$ref: "#/components/responses/Error"}
  /metrics:
    get:
      operationId: getMetrics
      summary: Metrics for Prometheus
      responses:
        "200": {description: In the text format, content: {text/plain: {schema: {type: string}}}}
        default: *error
  /openapi.json:
    get:
      operationId: getDescription
      summary: This description
      responses:
        "200": {description: OpenAPI 3.1, content: {application/json: {schema: {type: object}}}}
        default: *error
  /da/health:
    get:
      operationId: getStatus
      summary: How Kith stands
      responses:
        "200": {description: The status, content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}}
        default: *error
  /da/identity:
    get:
      operationId: getIdentity
      summary: An assistant's identity
      parameters:
        - &da {name: da, in: query, description: "The assistant, if not the primary", schema: {type: string}}
      responses:
        "200":
          description: The identity
          content: {application/json: {schema: {$ref: "#/components/schemas/Identity"}}}
        default: *error
  /da/diary:
    get:
      operationId: listDiary
      summary: An assistant's diary
      parameters:
        - *da
        - &limit {name: limit, in: query, description: At most so many, schema: {type: integer, minimum: 0}}
        - &search {name: search, in: query, description: Words that each must hold, schema: {type: string}}
      responses:
        "200":
          description: The entries
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/DiaryEntry"}}}}
        default: *error
  /da/opinions:
    get:
      operationId: listOpinions
      summary: An assistant's opinions
      parameters:
        - *da
        - *limit
        - {name: all, in: query, description: With the archived ones, schema: {type: boolean}}
      responses:
        "200":
          description: The opinions
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Opinion"}}}}
        default: *error
  /da/schedule:
    get:
      operationId: listTasks
      summary: The active and paused tasks
      parameters:
        - *limit
        - {name: tag, in: query, description: Only those with this tag, schema: {type: string}}
        - {name: all, in: query, description: "With upkeep, pulses, packs and hidden tasks", schema: {type: boolean}}
      responses:
        "200":
          description: The tasks
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Task"}}}}
        default: *error
    post:
      operationId: addTask
      summary: Add a task, written out or as a sentence
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf:
                - $ref: "#/components/schemas/Task"
                - {type: object, required: [text], properties: {text: {type: string}}, additionalProperties: false}
      responses:
        "200": &task {description: The task, content: {application/json: {schema: {$ref: "#/components/schemas/Task"}}}}
        default: *error
  /da/schedule/{id}:
    delete:
      operationId: cancelTask
      summary: Cancel a task
      parameters:
        - &id {name: id, in: path, required: true, schema: {type: string}}
      responses: {"200": *task, default: *error}
  /da/pause:
    get:
      operationId: getPause
      summary: Whether Kith is paused or muted
      responses: &quiet
        "200": {description: How it stands, content: {application/json: {schema: {$ref: "#/components/schemas/Quiet"}}}}
        default: *error
    post:
      operationId: pause
      summary: Pause, until the time in `text` or else until resumed
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/PauseBody"}}}}
      responses: *quiet
    delete:
      operationId: resume
      summary: End the pause
      responses: *quiet
  /da/people:
    get:
      operationId: listPeople
      summary: People and organisations
      parameters: [*limit, *search]
      responses:
        "200":
          description: The people
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Person"}}}}
        default: *error
  /da/people/merge:
    post:
      operationId: mergePeople
      summary: Merge two people, each given by id, name or address
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/MergeBody"}}}}
      responses: &merge
        "200": {description: Its record, content: {application/json: {schema: {$ref: "#/components/schemas/Merge"}}}}
        default: *error
  /da/people/merge/{id}:
    delete:
      operationId: unmergePeople
      summary: Undo a merge
      parameters: [*id]
      responses: *merge
  /v1/chat:
    post:
      operationId: chat
      summary: One turn of a conversation
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/ChatBody"}}}}
      responses:
        "200":
          description: The reply or, when streaming, the events text, reasoning and tool, and then done or error
          content:
            application/json: {schema: {$ref: "#/components/schemas/Reply"}}
            text/event-stream: {schema: {type: string}}
        default: *error
  /v1/conversations:
    post:
      operationId: beginConversation
      summary: Begin a conversation beside the lasting one
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/ConversationBody"}}}}
      responses:
        "200":
          description: The conversation
          content: {application/json: {schema: {$ref: "#/components/schemas/Conversation"}}}
        default: *error
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  responses:
    Error:
      description: >-
        400 bad input, 401 no token, 403 a foreign Host or Origin, 404 no such thing, 413 a body over 1 MB, 429 the
        budget is spent, 500 a fault in Kith, 502 the model refused, 503 not for now
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
  schemas:
    Error:
      type: object
      required: [error]
      properties:
        error: {type: string}
        conversation: {type: string, description: Where the message is kept if a model failed}
        retry_after: {type: integer, description: Seconds until the next day's budget}
    Health:
      type: object
      required: [status, pid, mode, version]
      properties:
        status: {const: ok}
        pid: {type: integer}
        mode: {enum: [tray, terminal, serve]}
        version: {type: string}
    Task:
      type: object
      required: [description, schedule]
      properties:
        id: {type: string}
        description: {type: string}
        schedule: {$ref: "#/components/schemas/Schedule"}
        action: {$ref: "#/components/schemas/Action"}
        status: {enum: [active, paused, completed, cancelled]}
        tags: &names {type: array, items: {type: string}}
        priority: {enum: [low, medium, high]}
        respects_pause: {type: boolean}
        must_do: {type: boolean}
        private: {type: boolean}
        speech: {enum: [words, chime, "off", null]}
        deadline: &moment {type: [string, "null"], description: "A time, or in input a date"}
        max_lateness_seconds: {type: [integer, "null"]}
        idempotency_key: &name {type: [string, "null"]}
        channels: *names
        hidden: {type: boolean}
        kind: {enum: [reminder, checkin, followup, approval, recap, watcher, output, custom]}
        gates: {$ref: "#/components/schemas/Gates"}
        completion: {$ref: "#/components/schemas/Completion"}
        no_reply: {$ref: "#/components/schemas/NoReply"}
        escalation: {$ref: "#/components/schemas/Escalation"}
        pipeline: {$ref: "#/components/schemas/Pipeline"}
        subject: {$ref: "#/components/schemas/Subject"}
        context: *names
        output: {$ref: "#/components/schemas/Output"}
        metadata: {type: object}
        owner: {type: string, readOnly: true, description: The routine that keeps it}
        created_at: *moment
        created_by: {type: string}
        fire_count: {type: integer}
        last_fired: *moment
        last_done: *moment
        next_fire: *moment
    Schedule:
      type: object
      required: [type]
      properties:
        type: {enum: [once, recurring, manual, anchor, window, event, after_task]}
        at: *moment
        follows_zone: {type: boolean}
        cron: &lines {type: [string, array], items: {type: string}}
        rrule: *lines
        every_seconds: {type: integer}
        start: {type: string}
        until: *moment
        count: {type: integer}
        except: *lines
        from_completion: {type: boolean}
        tz: {type: string}
        anchor: {enum: [wake, bedtime, work_start, work_end]}
        offset_minutes: {type: integer}
        weekdays: *lines
        window: {enum: [morning, afternoon, evening, night, work]}
        end: {type: string}
        event: {type: string}
        task: {type: string, description: An id or an idempotency key}
        outcome: {enum: [completed, skipped, failed, expired]}
        delay_minutes: {type: integer}
    Action:
      type: object
      properties:
        type: {type: string, description: "notify, script or prompt. Kith's own tasks have others."}
        message: {type: string}
        channel: *name
        command: {type: string}
        timeout_seconds: {type: integer}
        prompt: {type: string}
        model: {enum: [haiku, sonnet, fast, smart]}
        da: *name
        job: {type: string, readOnly: true}
        composer: {type: string, readOnly: true}
        subject: {type: string, readOnly: true}
    Reply:
      type: object
      required: [reply, cost, task, id, conversation, reasoning, approvals, sources, memories, stopped]
      properties:
        reply: {type: string}
        cost: {type: number, description: US dollars}
        task: {oneOf: [{$ref: "#/components/schemas/Task"}, {type: "null"}]}
        id: *name
        conversation: *name
        reasoning: {type: string}
        approvals: *names
        sources: *names
        memories: *names
        stopped: {type: boolean}
    Conversation:
      type: object
      required: [id, kind, state, started_at, ended_at, off_record, exchanges]
      properties:
        id: {type: string}
        kind: {enum: [main, side]}
        state: {enum: [open, archived, closed]}
        started_at: {type: string}
        ended_at: *name
        off_record: {type: boolean}
        exchanges: {type: integer}
