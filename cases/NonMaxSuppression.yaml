op: NonMaxSuppression
cases:
  - name: boxes
    note: Corners come in either order.
    matrix: {centred: [0, 1], overlap: [0, 0.3, 0.6], most: [3, 100]}
    attrs: {center_point_box: $centred}
    inputs:
      boxes: [2, 67, 4]
      scores: [2, 3, 67]
      max_output_boxes_per_class: {values: [$most]}
      iou_threshold: {values: [$overlap]}

  - name: low_scores_are_dropped
    matrix: {least: [0.5, -0.5, 9]}
    inputs:
      boxes: [1, 33, 4]
      scores: [1, 2, 33]
      max_output_boxes_per_class: {values: 100}
      iou_threshold: {values: 0.5}
      score_threshold: {values: $least}

  - name: overlap_at_the_threshold_is_kept
    inputs:
      boxes: {values: [[[0, 0, 2, 2], [0, 0, 2, 1], [0, 0, 2, 1.5]]]}
      scores: {values: [[[0.9, 0.8, 0.7]]]}
      max_output_boxes_per_class: {values: [3]}
      iou_threshold: {values: [0.5]}

  - name: none_wanted
    inputs: {boxes: [1, 5, 4], scores: [1, 1, 5]}

  - name: counts_differ
    inputs: {boxes: [1, 5, 4], scores: [1, 1, 6], max_output_boxes_per_class: {values: [3]}}
    raises: true
