import { expose } from 'comlink';
import { Tracer } from '../../render/raytrace/tracer.ts';

expose(new Tracer());
