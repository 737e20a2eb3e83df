import { RefusalError } from '@agent-loop/core/internal';
import { HttpError } from '../http/reply.ts';

/** What would meet the next item's writes just the same. */
const OF_THE_WHOLE_RUN =
  /archived|suspended|IP allow list|SAML|not accessible by|Actions is not permitted|must have (push|admin)|issues (are|has been) disabled/i;

/** Turns GitHub's lasting "no" into a refusal. Without an `isEssential` write, no item can get anywhere. */
export async function sortingRefusals<Value>(write: Promise<Value>, isEssential = false): Promise<Value> {
  try {
    return await write;
  } catch (error) {
    if (!(error instanceof HttpError) || error.failure !== 'refused') throw error;
    throw new RefusalError(
      error.words,
      error.remedy,
      isEssential && OF_THE_WHOLE_RUN.test(error.reason) ? 'run' : 'item',
    );
  }
}
