- insert:
    - id: grove
      name: dsh-grove
