op: Unpack
dtypes: [uint8, uint32]
cases:
  - name: bytes
    dtypes: [uint8]
    matrix: [{bits: 1, count: 67}, {bits: 3, count: 23}, {bits: 4, count: 17}, {bits: 5, count: 14}, {bits: 8, count: 9}]
    attrs: {bits: $bits}
    inputs: {X: [3, 9], count: {values: $count}}

  - name: words
    dtypes: [uint32]
    matrix: [{bits: 1, count: 67}, {bits: 3, count: 31}, {bits: 4, count: 17}, {bits: 7, count: 13}]
    attrs: {bits: $bits, axis: 0}
    inputs: {X: [3, 5], count: {values: $count}}

  - name: groups
    dtypes: [uint8]
    attrs: {radix: 3, group_size: 5, axis: 0}
    inputs: {X: {shape: [7, 3], randint: [0, 243]}, count: {values: 33}}

  - name: groups_across_words
    dtypes: [uint32]
    attrs: {radix: 4, group_size: 5}
    inputs: {X: [2, 3], count: {values: 43}}

  - name: empty
    attrs: {bits: 3}
    inputs: {X: [5, 0], count: {values: 0}}
