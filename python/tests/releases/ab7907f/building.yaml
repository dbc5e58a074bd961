gridwave: 1
cell_size: 0.5
min_wall: 0.9
threshold: 0.25
floors:
  - {name: ground, map: ground.pgm}
  - {name: första, map: first.txt}
stairs:
  - {from: "1,0,0", to: [0, 0, 2], length: 9.5}
  - {from: "1,1,4", to: "0,1,5", length: 4, fire: false}
exits: ["line:0,2,0:0,2,1"]
open: ["0,0,0"]
block: ["box:0,0,3:0,1,3"]
