export type { BuildDependencies, Host, ModuleExports } from '../catalog/host.ts';
export type { OutputOptions } from '../catalog/outputs.ts';
export type { FileContent, Job } from '../catalog/preset.ts';
export type { View } from '../catalog/view.ts';
export type { ImageOptions } from '../render/output/render-job.ts';
export { build, type LoadOptions, load, save } from './build.ts';
export type { HostOptions, NodeHost } from './host.ts';
export type { SaveOptions } from './options.ts';
