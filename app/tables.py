"""Declares the tables whose packages load late, so that a new database gets them all, and their erasers."""

import app.autonomy.tables
import app.conversation.bridges.tables
import app.conversation.people_forgetting
import app.conversation.question
import app.delivery.phone.tables
import app.growth.mood.tables
import app.growth.tables
import app.heartbeat.tables
import app.llm.tables
import app.memory.memory_store
import app.memory.recall.tables
import app.memory.turn_store
import app.people.tables
import app.routines.packs.tables
import app.routines.pulses.tables
import app.sources.tables
import app.transfer.tables  # noqa: F401
