export {
  type Action,
  type BoardSource,
  type BoardView,
  type JobPlace,
  type RepoReport,
  type RepoView,
  StalePageError,
} from './api.ts';
export { type Board, serveBoard } from './server/serve-board.ts';
