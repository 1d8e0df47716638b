"""Follows a function before it runs, as the vendor's parser does: what is constant, and what type each scalar has.

`known` holds what can be known of a value, `promotion` and `merging` the rules of types, `operations` what the
language's own functions give and need, and `expressions` and `statements` the walk. Its result is a `plan.Plan`.
"""
