//! Limits on size. Input beyond a limit is refused.

/// Objects in one world.
pub const MAX_OBJECTS: usize = 1 << 20;
/// Triangles in one mesh.
pub const MAX_MESH_TRIANGLES: usize = 1 << 24;
/// Vertices in one mesh.
pub const MAX_MESH_VERTICES: usize = 3 << 24;
/// Points given for one convex hull.
pub const MAX_HULL_POINTS: usize = 1 << 16;
/// Columns, and rows, of one heightfield.
pub const MAX_HEIGHTFIELD_SIDE: usize = 8193;
/// Children of one compound, including those of nested compounds.
pub const MAX_COMPOUND_CHILDREN: usize = 1 << 16;
/// The smallest side, radius or heightfield cell, in metres or a world's own unit.
pub const MIN_SIZE: f32 = 1e-4;
/// The largest size of a geometry's side or radius, and its largest coordinate, in the same unit.
pub const MAX_SIZE: f32 = 1e7;
/// The highest friction coefficient.
pub const MAX_FRICTION: f32 = 1000.0;
