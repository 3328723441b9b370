from symnfl.registry.pool import Job
from symnfl.registry.scheduler import Scheduler
from symnfl.registry.tasks import Task
from symnfl.registry.watchers import Watcher


class Named(str):
    name = property(str)


class InstantWorkers:
    size = 1

    def submit(self, function, *arguments, timeout):
        job = Job()
        job.set_result(function(*arguments))
        return job


def test_an_edited_statement_does_not_wait_for_the_later_ones_that_need_no_worker():
    def steps(statement):
        if statement == "edited":
            yield Task("searching", "search", 1, int, ())
            yield Task("proving", "proof", 1, int, ())
        yield []
        return statement

    statements = [Named("edited"), Named("second"), Named("third")]
    scheduler = Scheduler(steps, InstantWorkers(), None, Watcher())
    scheduler.run(statements)
    assert list(scheduler.results) == statements
