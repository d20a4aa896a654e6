import type { Placement } from '../../math/rigid-transform.ts';
import type { Vec3 } from '../../math/vec3.ts';
import { pathOf } from '../../scene/graph/paths.ts';
import type { UserPlacement } from '../placements.ts';
import type { Association, Grab, SupportedPlacement } from './association.ts';
import { FloorAssociation } from './floor-association.ts';
import type { Ray, SceneQuery } from './scene-query.ts';
import { findSupportedObjects } from './supports.ts';
import { WallAssociation } from './wall-association.ts';

/** Moves one object of a clip, with everything that it supports, by the association that its `rests` selects. */
export class ObjectDrag {
  private readonly query: SceneQuery;
  private readonly node: number;
  private readonly association: Association;
  private readonly attachments: Readonly<Record<string, UserPlacement>>;

  /** The object is grabbed at `point`, which `ray` hit. */
  constructor(query: SceneQuery, t: number, node: number, point: Vec3, ray: Ray) {
    query.seek(t);
    const { nodes, attachments } = findSupportedObjects(query, node);
    const getInstances = (owner: number): number[] => query.instancesByOwner.get(owner) ?? [];
    const grab: Grab = {
      query,
      point,
      ray,
      start: query.clip.placementOf(node),
      ownInstances: getInstances(node),
      carriedInstances: [...nodes].flatMap(getInstances),
      ignores: (instance: number): boolean => nodes.has(query.getOwner(instance)),
    };
    const rests = query.clip.roles.get(node)?.rests;
    this.query = query;
    this.node = node;
    this.attachments = attachments;
    this.association = rests === 'wall' ? new WallAssociation(grab) : new FloorAssociation(grab, rests === 'surface');
  }

  /** Returns whether the object moved. */
  follow(t: number, ray: Ray): boolean {
    return this.applyStep(t, (current) => this.association.follow(current, ray));
  }

  rotate(t: number, degrees: number): boolean {
    return this.applyStep(t, (current) => this.association.rotate?.(current, degrees));
  }

  private applyStep(t: number, step: (current: Placement) => SupportedPlacement | undefined): boolean {
    const { query, node } = this;
    const { clip } = query;
    query.seek(t);
    const result = step(clip.placementOf(node));
    if (!result) return false;
    const placed = query.toUserPlacement(result, result.support);
    clip.edit({ placements: { ...clip.placements, ...this.attachments, [pathOf(clip.layout, node)]: placed } });
    return true;
  }
}
