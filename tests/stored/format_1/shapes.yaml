# Every set, curve and activation.
impel: 1
inputs:
  y: {range: [0, 1], sets: [low, medium, high], partition: {shape: trapezoid, overlap: 0.4, weights: [5, 3, 2]}}
  x:
    type: number
    range: [0, 10]
    clamp: false
    sets:
      triangle: {triangle: [0, 4, 9], height: 0.9}
      trapezoid: {trapezoid: [0, 3, 5, 10]}
      ramp: {ramp: [9, 1]}
      rectangle: {rectangle: [2, 6]}
      points: {points: [[0, 0.2], [4, 1], [10, 0.1]]}
      singleton: {singleton: 5}
      gaussian: {gaussian: [4, 2]}
      bell: {bell: [5, 2, 3]}
      sigmoid: {sigmoid: [6, 0.8]}
      s_shape: {s_shape: [1, 9]}
      z_shape: {z_shape: [0, 8]}
      pi_shape: {pi_shape: [0, 4, 5, 10]}
      gaussian_product: {gaussian_product: [3, 1, 6, 2]}
      sigmoid_product: {sigmoid_product: [2, 1, -2, 7]}
      sigmoid_difference: {sigmoid_difference: [2, 1, 2, 7]}
      cosine: {cosine: [5, 9]}
      spike: {spike: [4, 30]}
      arc: {arc: [1, 9]}
      semi_ellipse: {semi_ellipse: [0, 9]}
      concave: {concave: [4, 8]}
      binary: {binary: [4, -.inf]}
      discrete: {discrete: [0, 1, 5, 0.3, 10, 0.6]}
      constant: {constant: 0.25}
      function: {function: x ^ 2 / 100}
curves:
  linear: {formula: linear, slope: 0.5, x_shift: 0.1, y_shift: 0.2}
  polynomial: {formula: polynomial, exponent: 3}
  logistic: logistic
  logit: {formula: logit}
  normal: {formula: normal}
  sine: {formula: sine}
  step: {formula: step}
  drawn: {points: [[0, 1], [8, 0.3], [8, 0.5], [10, 1]]}
  held: {keys: [{time: 3, value: 0, out_slope: .inf}, {time: 6, value: 1}], before: clamp, after: clamp}
  looped:
    keys: &keys
      - {time: 4, value: 0, out_slope: 2, out_weight: 0.5}
      - {time: 5.5, value: 1, in_slope: -1, in_weight: 0.2}
    before: loop
    after: ping_pong
  bounced: {keys: *keys, before: ping_pong, after: loop}
values:
  doubled: {value: 2 * x, range: [0, 15], clamp: false, sets: [low, high], partition: {shape: triangle}}
networks:
  mixer:
    inputs: [x / 10, y > 0.5]
    layers:
      - {activation: tanh, weights: [[1, -2], [0.5, 0.25]], biases: [0, 1]}
      - {activation: relu, weights: [[2, -1], [-1, 1.5]], biases: [0.5, 0]}
      - {activation: sigmoid, weights: [[1, 2], [-3, 1]], biases: [-1, 0]}
      - {activation: linear, weights: [[2, 0.5], [1, -1]], biases: [0, 0.1]}
      - {activation: softmax, weights: [[1, -1], [0.5, 2]], biases: [0, 0]}
    outputs: [left, right]
outputs:
  in_triangle: x is triangle
  in_trapezoid: x is trapezoid
  in_ramp: x is ramp
  in_rectangle: x is rectangle
  in_points: x is points
  in_singleton: x is singleton
  in_gaussian: x is gaussian
  in_bell: x is bell
  in_sigmoid: x is sigmoid
  in_s_shape: x is s_shape
  in_z_shape: x is z_shape
  in_pi_shape: x is pi_shape
  in_gaussian_product: x is gaussian_product
  in_sigmoid_product: x is sigmoid_product
  in_sigmoid_difference: x is sigmoid_difference
  in_cosine: x is cosine
  in_spike: x is spike
  in_arc: x is arc
  in_semi_ellipse: x is semi_ellipse
  in_concave: x is concave
  in_binary: x is binary
  in_discrete: x is discrete
  in_constant: x is constant
  in_function: x is function
  by_linear: linear(y)
  by_polynomial: polynomial(y)
  by_logistic: logistic(y)
  by_logit: logit(y)
  by_normal: normal(y)
  by_sine: sine(y)
  by_step: step(y)
  by_drawn: drawn(x)
  by_held: held(x)
  by_looped: looped(x)
  by_bounced: bounced(x)
  hedged: vector(y is not very low, y is somewhat medium, y is extremely high)
  seldom_high: doubled is seldom high and y is any
  mixed: vector(left, right)
