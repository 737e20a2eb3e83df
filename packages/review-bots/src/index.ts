export { ANY_BOT, botFor, REVIEW_BOTS } from './list.ts';
