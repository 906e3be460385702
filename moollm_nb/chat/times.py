"""Reading the timestamps that any writer may have left."""

from datetime import UTC, datetime


def moment(ts: str) -> datetime | None:
    """Read an ISO 8601 timestamp as a time in UTC. One with no offset is in UTC already."""
    try:
        time = datetime.fromisoformat(ts.upper())
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def clock(ts: str) -> str:
    """HH:MM:SS in UTC."""
    time = moment(ts)
    return time.time().isoformat("seconds") if time else "??:??:??"
