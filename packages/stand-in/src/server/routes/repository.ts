import * as z from 'zod';
import { errorReply, type Json, jsonReply } from '../http/exchange.ts';
import { inState, page } from '../http/lists.ts';
import { type Routes, requireWriter } from '../http/route.ts';
import { found } from '../refusal.ts';
import { repoShape, userShape } from '../shapes/accounts.ts';
import { labelShape, milestoneShape } from '../shapes/issues.ts';
import { createLabel } from '../state/issues.ts';
import { canWrite, type User } from '../users.ts';

const newLabel = z.object({
  name: z.string().min(1),
  color: z
    .string()
    .regex(/^[0-9a-f]{6}$/i)
    .optional(),
  description: z.string().optional(),
});

export const repositoryRoutes: Routes = {
  'GET /': ({ repo, user }) =>
    jsonReply({
      ...repoShape(repo),
      permissions: permissionsOf(user),
      allow_merge_commit: repo.settings.mergeMethods.includes('merge'),
      allow_squash_merge: repo.settings.mergeMethods.includes('squash'),
      allow_rebase_merge: repo.settings.mergeMethods.includes('rebase'),
      delete_branch_on_merge: repo.settings.deleteBranchOnMerge,
      network_count: 0,
      subscribers_count: 0,
    }),

  'GET /collaborators': (call) => {
    requireWriter(call);
    const people = call.repo.host.users.all().filter(({ isBot, role }) => !isBot && role !== 'none');
    return page(
      call,
      call.query.get('permission') === 'push' ? people.filter(canWrite) : people,
      (repo, user) => ({
        ...userShape(repo.host, user),
        permissions: permissionsOf(user),
        role_name: user.role,
      }),
    );
  },

  'GET /collaborators/{name}/permission': (call) => {
    requireWriter(call);
    const { isBot, role } = call.repo.host.users.named(call.name);
    const visitor = call.repo.settings.isPrivate ? 'none' : 'read';
    const permission = isBot || role === 'none' ? visitor : role;
    return jsonReply({ permission, role_name: permission, user: null });
  },

  'GET /labels': (call) => page(call, [...call.repo.labels.values()], labelShape),

  'GET /labels/{name}': ({ repo, name }) =>
    jsonReply(labelShape(repo, found(repo.labels.get(name.toLowerCase())))),

  'POST /labels': (call) => {
    requireWriter(call);
    const label = newLabel.parse(call.request.body);
    if (call.repo.labels.has(label.name.toLowerCase())) {
      return errorReply(422, 'Validation Failed', [
        { resource: 'Label', code: 'already_exists', field: 'name' },
      ]);
    }
    return jsonReply(labelShape(call.repo, createLabel(call.repo, label)), 201);
  },

  'GET /milestones': (call) => page(call, inState(call, call.repo.milestones), milestoneShape),
};

/** They are the account's, whatever its token may do. An App has no account, so all of its are false. */
function permissionsOf(user: User): Json {
  if (user.isBot) return { admin: false, push: false, pull: false };
  return { admin: user.role === 'admin', push: canWrite(user), pull: true };
}
