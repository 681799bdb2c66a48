"""The symbolic language: `>>a --> b + c`, to a Plan and back."""
