"""Conversations between people, functions, scripted characters and models, over a chat log."""

from moollm_nb.conversation.agents import Agent
from moollm_nb.conversation.conversation import Conversation
from moollm_nb.conversation.messages import Message
from moollm_nb.conversation.models import Model
from moollm_nb.conversation.packs import from_pack, templates_in

__all__ = ["Agent", "Conversation", "Message", "Model", "from_pack", "templates_in"]
