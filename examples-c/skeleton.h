// A game's own skeleton.

#ifndef SKELETON_H
#define SKELETON_H

#include <ragdoll.h>

#define BONE(name, parent, x, y, z) {name, parent, {{x, y, z}, {0, 0, 0, 1}, {1, 1, 1}}}

// In centimetres, each bone measured from its parent.
static const RagdollBone bones[] = {
    BONE("pelvis", RAGDOLL_NONE, 0, 97, 0),
    BONE("spine_01", 0, 0, 11, 0),    BONE("spine_02", 1, 0, 20, 0),
    BONE("neck_01", 2, 0, 23, 0),     BONE("head", 3, 0, 9, 0),
    BONE("upperarm_l", 2, 19, 16, 0), BONE("lowerarm_l", 5, 21, -21, 0),
    BONE("hand_l", 6, 18, -18, 2),    BONE("upperarm_r", 2, -19, 16, 0),
    BONE("lowerarm_r", 8, -21, -21, 0), BONE("hand_r", 9, -18, -18, 2),
    BONE("thigh_l", 0, 9, -5, 0),     BONE("calf_l", 11, 0, -42, 1),
    BONE("foot_l", 12, 0, -42, -1),   BONE("thigh_r", 0, -9, -5, 0),
    BONE("calf_r", 14, 0, -42, 1),    BONE("foot_r", 15, 0, -42, -1),
};

#endif
