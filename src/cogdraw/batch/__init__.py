"""Score many files: in order, on all cores or on a cluster, in flat memory, and past any page that fails."""

from cogdraw.batch.pipeline import Cores, run, run_tasks
from cogdraw.batch.tasks import Task

__all__ = ["Cores", "Task", "run", "run_tasks"]
