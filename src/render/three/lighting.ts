import { DirectionalLight, Group, HemisphereLight, Mesh, PlaneGeometry, PointLight, ShadowMaterial } from 'three';
import * as vec3 from '../../math/vec3.ts';
import type { IndoorLighting, LightingSetup } from '../lighting-setup.ts';

/** Shadow edges are blurred over about this many texels, so a softer light needs a smaller shadow map. */
const BLUR_TEXELS = 7;

/** The interior lights of a lighting setup. */
export class IndoorLights extends Group {
  /** Positioned at the camera before each render. */
  readonly headlight = new PointLight();
  private readonly fill = new HemisphereLight();

  constructor() {
    super();
    this.add(this.headlight, this.fill);
  }

  configure({ direction, above, below, headlight, decay }: IndoorLighting): void {
    this.fill.position.fromArray(direction);
    this.fill.color.fromArray(above);
    this.fill.groundColor.fromArray(below);
    this.headlight.color.fromArray(headlight);
    this.headlight.decay = decay;
  }
}

/** The studio lights and the shadow-catcher floor of a lighting setup. */
export class StudioLights extends Group {
  private readonly lights: DirectionalLight[] = [];
  private readonly floor = new Mesh(
    new PlaneGeometry().rotateX(-Math.PI / 2),
    new ShadowMaterial({ color: 0x0b1020, depthWrite: false }),
  );

  constructor() {
    super();
    this.floor.receiveShadow = true;
    this.floor.renderOrder = -1;
    this.add(this.floor);
  }

  configure({ center, radius, lights, floor }: LightingSetup): void {
    this.floor.visible = floor !== undefined;
    this.floor.position.set(center[0], floor ?? 0, center[2]);
    this.floor.scale.setScalar(8 * radius);
    lights.forEach(({ direction, color, intensity, blur }, i) => {
      const halfExtent = radius * (1 + 2 * blur);
      this.lights[i] ??= this.addLight(Math.round((2 * BLUR_TEXELS) / blur));
      const light = this.lights[i];
      light.color.fromArray(color);
      light.intensity = intensity;
      light.position.fromArray(vec3.add(center, vec3.scale(direction, 1.1 * radius)));
      light.target.position.fromArray(center);
      Object.assign(light.shadow.camera, {
        left: -halfExtent,
        right: halfExtent,
        top: halfExtent,
        bottom: -halfExtent,
        near: 0,
        far: 4.5 * radius,
      }).updateProjectionMatrix();
      Object.assign(light.shadow, { normalBias: (0.002 + 0.1 * blur) * radius, bias: -0.0004 });
    });
    // three.js darkens a shadow catcher fully for any one light. Here each light has its own opacity.
    const opacities = lights.map(({ floorShadowOpacity }) => floorShadowOpacity.toFixed(3));
    this.floor.material.onBeforeCompile = (shader): void => {
      const getShadowExpression = (i: number): string =>
        `getShadow(directionalShadowMap[${i}], directionalLightShadows[${i}].shadowMapSize, ${opacities[i]}, directionalLightShadows[${i}].shadowBias, directionalLightShadows[${i}].shadowRadius, vDirectionalShadowCoord[${i}])`;
      shader.fragmentShader = shader.fragmentShader.replace(
        'getShadowMask()',
        opacities.map((_, i) => getShadowExpression(i)).join(' * '),
      );
    };
  }

  override dispose(): void {
    for (const resource of [...this.lights, this.floor.geometry, this.floor.material]) resource.dispose();
  }

  private addLight(mapSize: number): DirectionalLight {
    const light = new DirectionalLight();
    light.castShadow = true;
    light.shadow.mapSize.setScalar(mapSize);
    light.shadow.radius = BLUR_TEXELS;
    light.shadow.blurSamples = 2 * BLUR_TEXELS + 1;
    this.add(light, light.target);
    return light;
  }
}
