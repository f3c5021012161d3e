"""The grading queue, which is the tables of jobs themselves. A message only wakes a worker.

In the order in which a job meets them:

- `fairness` gives a new job its lane and rank, or refuses it.
- `slots` limits how many threads `exercises.tasks.drain` takes for each lane.
- `lanes` chooses the next job, and `claim` makes it one worker's until its lease runs out.
- `worker` grades it and stores the verdict.
- `waiting` hands the verdict to the request that waits for it, here or in one of the `siblings`.
- `sweep` requeues it if its worker died.
- `applying` makes its verdict count, if it is part of a regrade that staff apply.
"""
