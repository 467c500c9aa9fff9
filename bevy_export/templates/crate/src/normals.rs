//! Smooth normals for a file that has none. Bevy makes flat ones, which break bands into facets.

use bevy::{mesh::triangle_normal, prelude::*};

use crate::topology::{Topology, attribute, next};

// A machined part keeps its chamfers; a sculpted one is smooth however few its triangles.
const MACHINED_CREASE_DEGREES: f32 = 31.0;
const SCULPTED_CREASE_DEGREES: f32 = 89.0;
const COPLANAR_DEGREES: f32 = 0.25;
const MACHINED_FLAT_SHARE: f32 = 0.6;
/// Below this there are too few faces to suggest a curve.
const FEWEST_SCULPTED_FACES: usize = 48;

/// For each primitive of one glTF mesh: a smoothed copy, if Bevy made up its normals.
pub fn smoothed(meshes: &[&Mesh]) -> Vec<Option<Mesh>> {
    if !meshes.iter().any(|mesh| has_made_up_normals(mesh)) {
        return vec![None; meshes.len()];
    }
    let topology = Topology::new(meshes);
    let normals = corner_normals(&topology);
    let smooth = |(&mesh, span): (&&Mesh, _)| {
        let own = Vec::from(&normals[span]);
        let copy = has_made_up_normals(mesh).then(|| mesh.clone())?;
        Some(copy.with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, own))
    };
    meshes.iter().zip(topology.spans).map(smooth).collect()
}

/// The loader leaves no mark but its work: loose triangles with exactly these normals.
fn has_made_up_normals(mesh: &Mesh) -> bool {
    let read = |which| attribute(mesh, which)?.as_float3();
    let Some((positions, normals)) =
        read(Mesh::ATTRIBUTE_POSITION).zip(read(Mesh::ATTRIBUTE_NORMAL))
    else {
        return false;
    };
    let (faces, _) = positions.as_chunks();
    let flat = faces.iter().map(|&[a, b, c]| [triangle_normal(a, b, c); 3]);
    mesh.indices().is_none() && flat.flatten().eq(normals.iter().copied())
}

fn corner_normals(topology: &Topology) -> Vec<Vec3> {
    let edges = 0..topology.starts.len();
    let position = |edge: usize| topology.starts[edge].position.as_dvec3();
    let side = |edge| position(next(edge)) - position(edge);
    let (areas, face_normals): (Vec<_>, Vec<_>) = (edges.clone().step_by(3))
        .map(|first| side(first).cross(side(first + 1)))
        .map(|span| (span.length() as f32, span.normalize_or_zero().as_vec3()))
        .unzip();
    let twin_within = |edge: usize, degrees: f32| {
        let bend = |twin: usize| face_normals[edge / 3].dot(face_normals[twin / 3]);
        topology.twins[edge].filter(|&twin| bend(twin) >= degrees.to_radians().cos())
    };

    // CAD parts are mostly flat regions cut into triangles; sculpted models have hardly any.
    let flat_area: f32 = (0..areas.len())
        .filter(|face| (0..3).any(|at| twin_within(3 * face + at, COPLANAR_DEGREES).is_some()))
        .map(|face| areas[face])
        .sum();
    let machined = areas.len() < FEWEST_SCULPTED_FACES
        || flat_area > MACHINED_FLAT_SHARE * areas.iter().sum::<f32>();
    let crease = match machined {
        true => MACHINED_CREASE_DEGREES,
        false => SCULPTED_CREASE_DEGREES,
    };

    let fans = fans(edges.len(), |edge| twin_within(edge, crease).map(next));
    let mut sums = vec![Vec3::ZERO; edges.len()];
    for edge in edges {
        let (area, normal) = (areas[edge / 3], face_normals[edge / 3]);
        let angle = area.atan2(-side(edge).dot(side(next(next(edge)))) as f32);
        // Weighting by area keeps a flat face flat right up to the fillet that it runs into.
        sums[fans[edge]] += normal * if machined { angle * area } else { angle };
    }
    let normal = |fan: usize| sums[fan].as_dvec3().normalize_or_zero().as_vec3();
    fans.into_iter().map(normal).collect()
}

/// Labels the groups of corners that meet at one point with no crease between them.
fn fans(count: usize, step_round: impl Fn(usize) -> Option<usize>) -> Vec<usize> {
    let mut labels = vec![None; count];
    for first in 0..count {
        let mut walked = Vec::new();
        let mut ahead = Some(first);
        while let Some(corner) = ahead.filter(|&corner| labels[corner].is_none()) {
            labels[corner] = Some(first);
            walked.push(corner);
            ahead = step_round(corner);
        }
        // A walk that runs into an earlier one belongs to the same fan.
        if let Some(met) = ahead {
            for corner in walked {
                labels[corner] = labels[met];
            }
        }
    }
    labels.into_iter().flatten().collect()
}
