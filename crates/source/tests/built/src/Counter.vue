<template>
  <button title="More" @click="add">{{ total }}</button>
</template>

<script setup lang="ts">
import {ref} from 'vue';

const total = ref<number>(0);
function add() {
  console.log('in add', total.value++);
}
</script>
