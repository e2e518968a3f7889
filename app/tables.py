"""Declares the tables whose packages load late, so that a new database gets them all."""

import app.autonomy.tables
import app.conversation.question
import app.growth.mood.tables
import app.growth.tables
import app.heartbeat.tables
import app.llm.tables
import app.memory.memory_store
import app.memory.recall.tables
import app.memory.turn_store
import app.sources.tables  # noqa: F401
