"""The router: reads a request for any tool, from nothing but the tool's name, description and JSON Schema.

A request is cut into pieces (`segments`), and the runs of words that could be values are listed (`mentions`). For each
likely tool whose verb fits (`verbs`), `evidence` gives the signs that a run is a parameter's value, and `filling` takes
the best set. `choosing` picks the cuts and tools that score best together. `certainty` and `guards` then decide whether
to run, to ask or to refuse. The weights of the signs are fitted by `training/router`.
`vector_file` keeps the tools' embeddings from one start to the next.
"""
