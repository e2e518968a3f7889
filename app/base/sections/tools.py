"""The model's tools."""

from pydantic import Field

from app.base.sections.section import Section


class Web(Section):
    searxng_url: str = Field(default="", max_length=500, description='Your SearXNG server; "" searches with ddgs.')


class McpServer(Section):
    name: str = Field(max_length=40, description="What its tools are called by.")
