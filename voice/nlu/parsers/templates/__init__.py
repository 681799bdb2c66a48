"""The packs' phrases as a parser. It is exact and instant, and accounts for every word.

Separators only propose cuts. `search.py` goes from left to right and keeps the few cheapest readings, with
`clauses.py` offering what can start at each word. Lower cost is better, and `costs.py` has the prices.
A first search makes only the cuts that `plain.py` allows, and that settles most sentences.
"""
