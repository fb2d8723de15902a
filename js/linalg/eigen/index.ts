export { type Eigenpairs, eig, eigh, eigvals, eigvalsh, type Triangle } from './eigen.ts';
