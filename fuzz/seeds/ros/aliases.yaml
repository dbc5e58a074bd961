a: &x [1, {b: 2}]
c: *x
image: map.pgm
resolution: 1
origin: [0, 0, -nan]
free_thresh: 0.25
occupied_thresh: 0.65
