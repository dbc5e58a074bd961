gridwave: 1
cell_size: 0.05
min_wall: 0.12
floors:
  - {name: ground, map: ground.png}
  - {name: first, map: first.png}
stairs:
  - {from: "1,145,70", to: "0,145,70", length: 9.5, width: 1.2}
  - {from: "1,145,650", to: "0,145,650", length: 9.5, width: 1.2}
exits:
  - "line:0,189,32:0,210,32"
  - "line:0,357,392:0,357,427"
