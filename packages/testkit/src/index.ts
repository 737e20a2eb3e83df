export { type AdapterSamples, adapterContract, type ContractCheck } from './adapters/adapter-contract.ts';
