- insert:
    - id: bench-probe
      name: grove-bench-probe
