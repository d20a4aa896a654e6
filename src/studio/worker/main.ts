import { expose } from 'comlink';
import { Builder } from './builder.ts';

expose(new Builder());
