"""What it takes to run on PostgreSQL, as one of several replicas.

One replica owns each running chain (`runner.py`), and `forwarding.py` sends it the turns that steer that chain.
`membership.py` refuses a set-up that would split state, and `relay.py` carries events between them over Redis.

Chains, turns, idempotency keys, workflows' resources and servers' changes are held by advisory locks. A frozen process
loses them to `idle_session_timeout`, so there is no election. Turns are forwarded by HTTP, so "abort" needs no Redis.
"""
