<template>
  <button @click="add">Add</button>
  <button @click="bump">Bump</button>
  <p>{{ total }} added, {{ bumps }} bumped</p>
  <button v-for="t in ['Tea']" @click="pick(t)">{{ t }}</button>
</template>

<script setup>
import {reactive, ref} from 'vue';

defineProps({step: Number});
const total = ref(0);
const state = reactive({bumps: 0});
const {bumps} = state;

function add() {
  total.value++;
}

function bump() {
  state.bumps++;
}

function pick(t) {
  document.title = t;
}
</script>

<style scoped>
p {
  color: teal;
}
</style>
